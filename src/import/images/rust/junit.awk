# Copies the output of `cargo test`, and writes its tests as JUnit to the file `report`.

function escaped(text) {
	gsub(/&/, "\\&amp;", text)
	gsub(/</, "\\&lt;", text)
	gsub(/"/, "\\&quot;", text)
	return text
}

BEGIN { print "<testsuite>" >report }
{ print }
$1 == "Running" { file = $2 }
/^test .* \.\.\. (ok|FAILED)$/ {
	printf "<testcase classname=\"%s\" name=\"%s\">%s</testcase>\n", escaped(file), escaped($2),
		($NF == "ok" ? "" : "<failure/>") >report
}
END { print "</testsuite>" >report }
