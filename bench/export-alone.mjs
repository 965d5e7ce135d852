// Edits and exports in a process that does nothing else, and prints the most memory that Node held, in bytes.
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';

const { folder, batch, path, machine } = JSON.parse(process.argv[2]);
if (machine) {
  os.availableParallelism = () => machine.cores;
  os.totalmem = () => machine.bytes;
  syncBuiltinESMExports();
}
const { openProject } = await import('cutlog');

let peak = 0;
const sample = () => {
  peak = Math.max(peak, process.memoryUsage.rss());
};
// The system's own peak would include that of the process from which this one was started.
setInterval(sample, 10).unref();

const project = await openProject(folder);
await project.branch('main').apply(batch);
await project.export('main', path);
sample();
await project.close();
console.log(peak);
