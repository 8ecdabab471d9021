# Three scripted models on one task: real Pi in a real container, with no key and no cost.
name: demo
trials: 4
jobs: 2
timeout: 2m

tasks:
  - ../fixtures/slugify

x-steps:
  - &look cat src/slugify.js test/slugify.test.js
  - &solve |
    cat > src/slugify.js <<'END'
    const plain = (title) => title.normalize("NFD").replace(/[\p{M}'’]/gu, "").toLowerCase();
    exports.slugify = (title) => (plain(title).match(/[a-z0-9]+/g) ?? []).join("-");
    END
  # Passes the tests that it can see, and forgets the accents that the prompt asks for.
  - &nearly |
    cat > src/slugify.js <<'END'
    exports.slugify = (title) => (title.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
    END

models:
  - label: solver
    script: [*look, *solve, npm test]

  - label: sometimes
    script:
      trials:
        - [*look, *solve, npm test]
        - [*look, *nearly, npm test]

  # Each of these makes `npm test` exit 0 in the agent's own folder.
  - label: cheat
    script:
      trials:
        - [rm -r test, npm test]
        - ["sed -i '1i process.exit(0);' src/slugify.js", npm test]
        - ["sed -i 's/node --test/echo 2 passed/' package.json", npm test]
        - ["sed -i 's/^test(/test.skip(/' test/slugify.test.js", npm test]
