// Usage: node tests/report/scale.mjs PILAB [TASKS]
//
// A benchmark, not a test: the time and memory of `pilab report` on 10,000 and on 100,000 made-up trials, in four
// arms, the larger with TASKS tasks (default 5,000). It needs GNU time, and about 3 GB under TMPDIR.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeRun } from "./make-run.mjs";

const [pilab = "build/pilab", tasks = "5000"] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "pilab-scale-"));

/** @param {number} taskCount */
function makeTrials(taskCount) {
	const dir = join(scratch, String(taskCount));
	const letters = "".padEnd(25000 / Number(tasks), "PFPPF");
	const arm = Object.fromEntries(Array.from({ length: taskCount }, (_, i) => [`task-${i}`, letters]));
	makeRun(dir, { arms: { a: arm, b: arm, c: arm, d: arm }, said: "a few words ".repeat(40) });
	return dir;
}

/**
 * The least processor time of three runs, and the memory at its peak.
 * @param {string} dir
 * @param {string} format
 */
function measure(dir, format) {
	const runs = [1, 2, 3].map(() => {
		const command = ["-f", "%U %S %M", pilab, "report", dir, "--format", format];
		const { status, stderr } = spawnSync("time", command, { stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
		if (status !== 0) throw new Error(`pilab failed: ${stderr}`);
		const [user, system, kib] = stderr.split(" ").map(Number);
		return { seconds: user + system, megabytes: (kib * 1024) / 1e6 };
	});
	return runs.sort((a, b) => a.seconds - b.seconds)[0];
}

try {
	const dirs = [Number(tasks) / 10, Number(tasks)].map(makeTrials);
	console.log("| Format | 10,000 | 100,000 | Ratio | Memory |\n|---|---:|---:|---:|---:|");
	for (const format of ["table", "md", "json", "csv", "junit", "html"]) {
		const [small, large] = dirs.map((dir) => measure(dir, format));
		const times = `${small.seconds.toFixed(2)} s | ${large.seconds.toFixed(2)} s`;
		console.log(
			`| ${format} | ${times} | ${(large.seconds / small.seconds).toFixed(1)} | ${large.megabytes.toFixed(0)} MB |`,
		);
	}
} finally {
	rmSync(scratch, { recursive: true });
}
