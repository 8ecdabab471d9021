# fish completion for pilab, made from its option tables.

# Whether the finished words after "pilab" match the pattern; each word is followed by a space.
function __pilab_after -a pattern
    set -l words (commandline -opc)
    set -e words[1]
    string match -q -- $pattern "$words "
end

complete -c pilab -f
complete -c pilab -s h -l help -d 'show the help'
complete -c pilab -n '__pilab_after " "' -l version -d 'show the version'
# @COMMANDS@
