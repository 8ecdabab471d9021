# Each step is one answer of the model: a command for the agent's bash tool.
- cat src/slugify.js
- |
  cat > src/slugify.js <<'END'
  exports.slugify = (title) =>
    title.normalize("NFD").replace(/[\p{M}'’]/gu, "").toLowerCase().split(/[^a-z0-9]+/).filter(Boolean).join("-");
  END
- npm test
