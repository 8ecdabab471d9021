// Usage: node tests/report/scale.mjs PILAB [TASKS]
//
// A benchmark, not a test: the time and memory of `pilab report` on 10,000 and on 100,000 made-up trials, in four
// arms, the larger with TASKS tasks (default 5,000). It needs GNU time, and about 3 GB in /dev/shm or under TMPDIR.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeRun } from "./make-run.mjs";

const [pilab = "build/pilab", tasks = "5000"] = process.argv.slice(2);
const memory = existsSync("/dev/shm") && statfsSync("/dev/shm");
const scratch = mkdtempSync(join(memory && memory.bavail * memory.bsize > 4e9 ? "/dev/shm" : tmpdir(), "pilab-scale-"));

/** @param {number} taskCount */
function makeTrials(taskCount) {
	const dir = join(scratch, String(taskCount));
	const letters = "".padEnd(25000 / Number(tasks), "PFPPF");
	const arm = Object.fromEntries(Array.from({ length: taskCount }, (_, i) => [`task-${i}`, letters]));
	makeRun(dir, { arms: { a: arm, b: arm, c: arm, d: arm }, said: "a few words ".repeat(40) });
	return dir;
}

/**
 * The mean processor time of so many reports, and the memory at its peak.
 * @param {string} dir
 * @param {string} format
 * @param {number} times
 */
function measure(dir, format, times) {
	const runs = Array.from({ length: times }, () => {
		const command = ["-f", "%U %S %M", pilab, "report", dir, "--format", format];
		const { status, stderr } = spawnSync("time", command, { stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
		if (status !== 0) throw new Error(`pilab failed: ${stderr}`);
		const [user, system, kib] = stderr.split(" ").map(Number);
		return { seconds: user + system, megabytes: (kib * 1024) / 1e6 };
	});
	return { seconds: runs.reduce((sum, run) => sum + run.seconds, 0) / times, megabytes: Math.max(...runs.map((run) => run.megabytes)) };
}

/**
 * The middle one of three rounds. Ten small reports take as long as a large one, so a busy moment hits both alike.
 * @param {string[]} dirs
 * @param {string} format
 */
function compare([smallDir, largeDir], format) {
	const rounds = [1, 2, 3].map(() => [measure(smallDir, format, 10), measure(largeDir, format, 1)]);
	return rounds.sort((a, b) => a[1].seconds / a[0].seconds - b[1].seconds / b[0].seconds)[1];
}

try {
	const dirs = [Number(tasks) / 10, Number(tasks)].map(makeTrials);
	console.log("| Format | 10,000 | 100,000 | Ratio | Memory |\n|---|---:|---:|---:|---:|");
	for (const format of ["table", "md", "json", "csv", "junit", "html"]) {
		const [small, large] = compare(dirs, format);
		const times = `${small.seconds.toFixed(2)} s | ${large.seconds.toFixed(2)} s`;
		console.log(
			`| ${format} | ${times} | ${(large.seconds / small.seconds).toFixed(1)} | ${large.megabytes.toFixed(0)} MB |`,
		);
	}
} finally {
	rmSync(scratch, { recursive: true });
}
