// One process for all parts, which share their builds of the plugin and their packages.
import './builtins/rules.js';
import './builtins/machine-code.js';
import './builtins/plugin.js';
import './builtins/dropin.js';
import './builtins/pages.js';
