// Runs a bundle of `scripts/bundle.js` from the bytecode that the build saved beside it.
// Under another Node than the build's there is none, and the source is compiled as usual.
const { existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const { setFlagsFromString } = require('node:v8');
const { Script } = require('node:vm');

const OPTIMISE_AFTER_MS = 120_000;

// Optimising code that runs only at the start costs more than it saves, and a small heap is
// collected more cheaply by one thread than by several.
setFlagsFromString('--no-opt --no-parallel-scavenge');
setTimeout(() => setFlagsFromString('--opt'), OPTIMISE_AFTER_MS).unref();

const pathOf = (file) => join(__dirname, '../dist/bundles', file);
const bytecodeOf = (name) =>
  pathOf(`${name}.${process.version}-${process.platform}-${process.arch}.bytecode`);
const loaded = new Map();

/** The SDK finds its native library where it was installed, and its workflow thread in the bundle. */
function sdkRequire() {
  const installed = createRequire(require.resolve('@temporalio/worker'));
  const resolve = (id) =>
    id === './workflow-worker-thread'
      ? join(__dirname, 'workflow-thread.js')
      : installed.resolve(id);
  return Object.assign((id) => installed(id), { resolve });
}

function run(name, cachedData) {
  const filename = pathOf(`${name}.cjs`);
  // The build leaves only ASCII, which needs no decoding.
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  const own = name === 'temporal' ? sdkRequire() : createRequire(filename);
  const module = { exports: {} };
  script.runInThisContext()(module, own, filename, dirname(filename), load);
  loaded.set(name, module.exports);
  return script;
}

/** A bundle's parts by name. Each is a function that loads the part and gives its exports. */
function load(name) {
  const bytecode = bytecodeOf(name);
  if (!loaded.has(name)) run(name, existsSync(bytecode) ? readFileSync(bytecode) : undefined);
  return loaded.get(name);
}

module.exports = { bytecodeOf, load, run };
