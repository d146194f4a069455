// `npm start`: installs and builds what is missing, then runs `ct-scan start` in this process.
//
// Its line in package.json is read by two shells. sh sees `set …; exec node …` and gives way to
// Node, without which a signal to npm would end only the shell. Windows has no `exec`: its shell
// takes all before the `&&` as the value of a variable, and runs what follows.
import './ensure-built.mjs';

if (!process.exitCode) {
  process.argv.splice(2, 0, 'start');
  await import('../dist/cli.js');
}
