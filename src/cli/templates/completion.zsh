#compdef pilab
# zsh completion for pilab, made from its option tables.

local -a names

case "${words[2,CURRENT-1]} " in
# @COMMANDS@
esac
