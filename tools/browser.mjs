// Starts a browser that is installed on this machine, for the tests and the benchmark.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function findProgram(names, variable) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env[variable] ?? onPath.find(existsSync);
}

/** Software GL gives the same pixels everywhere. Set GPU=1 to use the machine's own. */
export function launchChromium(extraArguments = []) {
  const executablePath = findProgram(['chromium', 'chromium-browser', 'google-chrome'], 'CHROMIUM');
  if (!executablePath) throw new Error('objview needs Chromium: install it, or set CHROMIUM to its path.');
  const graphics = process.env.GPU ? ['--enable-gpu'] : ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
  return chromium.launch({ executablePath, args: [...graphics, '--disable-quic', ...extraArguments] });
}
