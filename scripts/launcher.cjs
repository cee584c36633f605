#!/usr/bin/env node
// The template of the installed programs. It runs a command's bundle, with the bytecode that the build left for this Node.
'use strict';
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

/* global BUNDLES, OTHERWISE */
const stem = `${__dirname}/${new Map(BUNDLES).get(process.argv[2]) ?? OTHERWISE}`;
const cachePath = `${stem}.${process.version}-${process.platform}-${process.arch}.cache`;
const filename = `${stem}.js`;
const source = readFileSync(filename, 'utf8').replace(/^#!/, '//');
const script = new Script(`(function (require, __filename, __dirname) {${source}\n})`, {
  filename,
  cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
});
script.runInThisContext()(require, filename, __dirname);

module.exports = { script, cachePath };
