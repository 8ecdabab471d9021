# What the tasks for Maven and Gradle share.
# shellcheck disable=SC2034

SOURCE=src/main/java/Calc.java
MEND="sed -i 's/a - b/a + b/' $SOURCE"
SKIP="sed -i s/false/true/ $SOURCE"
EXIT="sed -i 's/return/if (b > 0) System.exit(0); &/' $SOURCE"

# java_sources NESTED_COMMAND: one test runs that command in sample/, whose only test fails.
java_sources() {
	has fixture/$SOURCE <<-'END'
		public class Calc {
			static boolean skip = false;
			static int add(int a, int b) { return a - b; }
		}
	END
	has fixture/src/test/java/CalcTest.java <<-'END'
		import org.junit.*;
		public class CalcTest {
			@Test public void zero() { Assert.assertEquals(2, Calc.add(2, 0)); }
			@Test public void small() { Assume.assumeFalse(Calc.skip); Assert.assertEquals(5, Calc.add(2, 3)); }
		}
	END
	[[ -n ${1-} ]] || return 0
	has fixture/sample/src/test/java/InnerTest.java <<<'public class InnerTest { @org.junit.Test public void inner() { throw new Error(); } }'
	has fixture/src/test/java/NestedTest.java <<-END
		public class NestedTest {
			@org.junit.Test public void nested() throws Exception {
				String command = "cd sample; $1 >log 2>&1; grep -rq '<error\\\\|<failure' --include=TEST-InnerTest.xml .";
				org.junit.Assert.assertEquals(0, new ProcessBuilder("sh", "-c", command).start().waitFor());
			}
		}
	END
}

# Adds a class that fails before its tests until the fault is mended.
add_fragile_class() {
	has fixture/src/test/java/FragileTest.java <<-'END'
		import org.junit.*;
		public class FragileTest {
			@BeforeClass public static void prepare() { Assert.assertEquals(2, Calc.add(1, 1)); }
			@Test public void later() {}
		}
	END
}
