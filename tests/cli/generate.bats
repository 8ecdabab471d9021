#!/usr/bin/env bats
# The man page, and each completion script in its real shell.

bats_require_minimum_version 1.5.0

setup() {
	export HOME=$BATS_TEST_TMPDIR/home LC_ALL=C.UTF-8
	unset XDG_CONFIG_HOME XDG_DATA_HOME
	mkdir -p "$HOME" "$BATS_TEST_TMPDIR/work/some folder"
	cd "$BATS_TEST_TMPDIR/work" || return
	touch some.yaml
	"$PILAB" generate bash >"$HOME/pilab.bash"
	"$PILAB" generate zsh >"$HOME/_pilab"
	"$PILAB" generate fish >"$HOME/pilab.fish"
	# With no script at all, a shell still completes the names of files.
	for script in pilab.bash _pilab pilab.fish; do grep -q baseline "$HOME/$script"; done
}

listed_commands() {
	local help

	help=$("$PILAB" --help) && sed -nE '/^Commands:/,/^$/s/^  ([a-z]+( [a-z]+)?)  .*/\1/p' <<<"$help"
}

# shellcheck disable=SC2086 # a command's name may be two words
listed_options() {
	local help

	help=$("$PILAB" $1 --help) && [[ $help == *"pilab $1"* ]] &&
		sed -nE '/^Options:/,/^$/s/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help"
}

# completes_to TYPED PATTERN: in every shell, Tab turns the text into words that match.
completes_to() {
	local shell line

	for shell in bash zsh fish; do
		line=$("$BATS_TEST_DIRNAME/../support/press_tab.bash" "$shell" "$1")
		echo "$shell: '$line'"
		[[ $line =~ ^$2$ ]]
	done
}

@test "the man page lints, and has every command and option" {
	"$PILAB" generate man >pilab.1
	mandoc -T lint -W warning pilab.1
	page=$(mandoc -T ascii -O width=200 pilab.1 | sed 's/.\x08//g')
	listed_commands >commands
	mapfile -t names <commands
	((${#names[@]} > 1))
	for name in "${names[@]}"; do
		[[ $page == *"pilab $name"* ]]
		options=$(listed_options "$name")
		for option in $options; do
			[[ $page == *"$option"* ]]
		done
	done
	[[ $page != *'pilab generate'* && $page != *@COMMANDS@* ]]
}

@test "the generated bash passes shellcheck" {
	shellcheck "$HOME/pilab.bash"
}

@test "fish offers every option of every command" {
	listed_commands >commands
	mapfile -t names <commands
	((${#names[@]} > 1))
	for name in "${names[@]}"; do
		offered=$(fish -c "source ~/pilab.fish; complete -C 'pilab $name --'" | cut -f1 | sort -u)
		listed_options "$name" >options
		diff <(echo "$offered") <(echo --help | sort -u - options)
	done
}

@test "Tab completes a command, and the second word of one" {
	completes_to 'pilab ini' 'init;'
	completes_to 'pilab image b' 'image;build;'
}

@test "Tab completes an option" {
	completes_to 'pilab image build --pi' 'image;build;--pi-version=?;'
}

@test "Tab completes an option's choices, with or without an equals sign" {
	completes_to 'pilab report --format ju' 'report;--format;junit;'
	completes_to 'pilab report x --format=ju' 'report;x;--format=junit;'
}

@test "Tab completes a file after a short option" {
	completes_to 'pilab report -o some.' 'report;-o;some.yaml;'
}

@test "Tab offers only folders where a folder is wanted" {
	completes_to 'pilab init so' 'init;some folder/?;'
}

@test "an unknown product is refused" {
	run -2 "$PILAB" generate csh
	[[ $output == *"expected man|bash|zsh|fish, got 'csh'"* ]]
}
