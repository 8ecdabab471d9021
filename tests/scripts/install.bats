#!/usr/bin/env bats
# Every way to install pilab, into folders of the test's own.

load ../support/checks

setup() {
	root=$(realpath "$BATS_TEST_DIRNAME/../..")
	# Outside bats's folder, which another user cannot enter.
	place=$(mktemp -d '/tmp/pilab install.XXXXXX')
	chmod 755 "$place"
	cd "$place" || return
}

teardown() {
	rm -rf "$place"
}

make_here() {
	make -s -C "$root" BUILD="$(realpath --relative-to="$root" "${PILAB_PLAIN%/*}")" "$@"
}

# Root becomes a user with no account, in the group of the engine's socket. Anyone else is such a user already.
as_ordinary_user() {
	local become=()

	mkdir -p "$place/home"
	if ((EUID == 0)); then
		chown 4242:4242 "$place/home"
		become=(setpriv --reuid 4242 --regid 4242 --groups "$(stat -c %g "${DOCKER_HOST#unix://}")")
	fi
	env -i -C "$place/home" HOME="$place/home" PATH=/usr/local/bin:/usr/bin:/bin DOCKER_HOST="$DOCKER_HOST" \
		"${become[@]}" "$@"
}

works_outside_the_checkout() {
	as_ordinary_user "$1" init
	as_ordinary_user "$1" run experiment.yaml --trials 1 --json >report.json
	holds '.complete and any(.trials[]; .verdict == "PASS")' report.json
}

@test "make install fills DESTDIR and PREFIX under any umask, and uninstall empties them" {
	(umask 077 && make_here install DESTDIR="$place" PREFIX=/opt/p)
	run -0 opt/p/bin/pilab --version
	[[ $output == 'pilab '* ]]
	for file in man/man1/pilab.1 bash-completion/completions/pilab zsh/site-functions/_pilab \
		fish/vendor_completions.d/pilab.fish doc/pilab/docs/install.md; do
		[[ -s opt/p/share/$file ]]
	done
	prints_nothing find opt ! -perm -o=r
	make_here uninstall DESTDIR="$place" PREFIX=/opt/p
	prints_nothing find opt -type f
}

@test "the .deb depends on each library that the binary links, and works for an ordinary user" {
	make_here deb DIST="$place"
	dpkg-deb --extract pilab_*.deb tree
	depends=$(dpkg-deb --field pilab_*.deb Depends)
	libraries=$(objdump -p tree/usr/bin/pilab | awk '$1 == "NEEDED" { print $2 }')
	[[ $libraries == *libgit2* ]]
	for library in $libraries; do
		owner=$(dpkg-query --search "*-linux-*/$library" | sed -n '1s/:.*//p')
		[[ -n $owner && ", $depends," == *", $owner"[\ ,]* ]]
	done
	works_outside_the_checkout "$place/tree/usr/bin/pilab"
}

@test "a clone of a git URL makes a source archive, which installs and works once both are gone" {
	git clone --quiet "file://$root" clone
	echo KEY=secret >clone/.env
	make -s -C clone dist DIST="$place"
	diff <(tar -tzf pilab-*.tar.gz | cut -d/ -f2- | grep '[^/]$' | sort) <(git -C clone ls-files | sort)
	tar -xzf pilab-*.tar.gz
	make -s -j 2 -C pilab-*/ CFLAGS=-O0 install PREFIX="$place/prefix"
	rm -rf clone pilab-*
	works_outside_the_checkout "$place/prefix/bin/pilab"
}
