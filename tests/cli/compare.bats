#!/usr/bin/env bats
# pilab compare, on made-up runs.

load ../report/helpers

# two_tasks DIR LETTERS LETTERS
two_tasks() {
	make_run "$1" '{"arms": {"m": {"steady": "'"$2"'", "shaky": "'"$3"'"}}}'
}

@test "a clear drop fails the gate and names the task" {
	two_tasks base PPPPPPPPPP PPPPPPPPPP
	two_tasks new PPPPPPPPPP FFFFFFFFFF
	run -1 "$PILAB" compare base new
	says 'Tasks that got worse Task Model BASE NEW shaky m 10/10 0/10'
	says 'The gate fails: the results show a drop for m.'
	[[ $output != *steady* ]]
	run -0 "$PILAB" compare new base
	says 'NEW is better than BASE'
}

@test "--max-drop moves the line that the interval must cross" {
	two_tasks base PPPPPPPPPP PPPPPPPPPP
	two_tasks new PPPPPPPPPP FFFFFFFFFF
	run -1 --separate-stderr "$PILAB" compare base new --max-drop 20% --format json
	holds '.outcome == "dropped" and (.comparisons[0].difference_ci[1] | near(-0.2426)) and .worse_tasks[0].task == "shaky"'
	run -0 "$PILAB" compare base new --max-drop 0.25
	run -1 "$PILAB" compare base new --max-drop 0.25 --strict
	run -0 "$PILAB" compare base new --max-drop 0.75 --strict
	run -2 "$PILAB" compare base new --max-drop 20
}

@test "a drop that may be chance passes, unless --strict" {
	two_tasks base PPPPP PPPPF
	two_tasks new PPPPP PPPFF
	run -0 "$PILAB" compare base new --format md
	says '| shaky | m | 4/5 | 3/5 |'
	run -1 "$PILAB" compare base new --strict
	says 'a drop must be ruled out, and for m it is not'
}

@test "a JSON report stands for its run on either side, even as PowerShell saves it" {
	two_tasks base PPPPPPPPPP PPPPPPPPPF
	two_tasks new PPPPPPPPFF FFFFFFFFFP
	run -1 "$PILAB" compare base new --format json
	expected=$output
	"$PILAB" report base -o base.json
	"$PILAB" report new -o plain.json
	iconv -f UTF-8 -t UTF-16 plain.json >new.json
	rm -r base new
	run -1 "$PILAB" compare base.json new.json --format json
	[[ $output == "$expected" ]]
}

@test "arms and tasks are matched by name, and the rest is listed" {
	make_run base '{"arms": {"gone": {"a": "P"}, "m": {"old": "PPPPPPPPPP", "a": "PF"}, "m//skill": {"a": "P"}}}'
	make_run new '{"arms": {"m": {"a": "FP", "fresh": "FFFFFFFFFF"}, "added": {"a": "F"}}}'
	run -0 "$PILAB" compare base new
	says 'Arms only in BASE, not compared: gone / default, m / skill. Tasks only in BASE, not compared: old.'
	says 'Arms only in NEW, not compared: added / default. Tasks only in NEW, not compared: fresh.'
	run -0 "$PILAB" compare base new --format json
	holds '[.comparisons[] | .tasks, .difference] == [1, 0] and .only_in_base.tasks == ["old"] and .only_in_new.arms[0].model == "added"'
}

@test "nothing in common exits 2" {
	two_tasks base P P
	make_run model '{"arms": {"n": {"steady": "P"}}}'
	make_run task '{"arms": {"m": {"other": "P"}}}'
	two_tasks errors E E
	for pair in 'base model' 'base task' 'errors base'; do
		run -2 "$PILAB" compare "${pair% *}" "${pair#* }"
		says 'Nothing matches'
	done
}

@test "an incomplete NEW exits 3 even with a drop, and an incomplete BASE only warns" {
	two_tasks base PPPPPPPPPP PPPPPPPPPP
	for last in E - '?'; do
		rm -rf new
		two_tasks new FFFFFFFFFF "FFFFFFFFF$last"
		"$PILAB" report new -o new.json
		run -3 "$PILAB" compare base new
		run -3 "$PILAB" compare base new.json
	done
	run -0 "$PILAB" compare new base
	says 'In BASE: Incomplete: 1 PENDING'
}

@test "a changed task and a scripted model are pointed out" {
	make_run base '{"arms": {"m": {"t": "P"}}, "results": {"*": {"scripted": true}}}'
	make_run new '{"arms": {"m": {"t": "P"}}, "results": {"*": {"made_by": {"task_hash": "2"}}}}'
	run -0 "$PILAB" compare base new
	says 'm (scripted)'
	says 'The task itself is not the same in BASE and NEW: t.'
}

@test "a file that is no report is refused" {
	two_tasks new P P
	for text in '{' '[]' '{"format": 1, "trials": [{"task": "t", "model": "m", "verdict": "pass"}]}' '{"format": 2, "trials": []}'; do
		echo "$text" >base.json
		run -2 "$PILAB" compare base.json new
		says "'base.json'"
	done
	run -2 "$PILAB" compare new nowhere
	says "'nowhere'"
}
