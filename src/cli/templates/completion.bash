# shellcheck shell=bash
# bash completion for pilab, made from its option tables.

_pilab() {
	local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
	local options='' offer=() match

	# bash splits --name=value into three words.
	if [[ $current == = ]]; then
		current=
	elif [[ $previous == = ]]; then
		previous=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
	*' -- '*) offer=(-f) ;;
	# @COMMANDS@
	esac
	[[ $current != -* ]] || offer=(-W "$options")
	COMPREPLY=()
	((${#offer[@]})) || return 0
	[[ ${offer[0]} == -W ]] || compopt -o filenames 2>/dev/null
	while IFS= read -r match; do
		COMPREPLY+=("$match")
	done < <(compgen "${offer[@]}" -- "$current")
}

complete -F _pilab pilab
