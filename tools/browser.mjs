// Starts a browser that is installed on this machine, for the tests and the benchmark.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';

function findProgram(names, variable) {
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

/** Firefox has WebGL only in a window, which `xvfb-run` can give it. */
export function launchFirefox() {
  const executablePath = findProgram(['firefox-esr', 'firefox'], 'FIREFOX');
  if (!executablePath) throw new Error('These tests need Firefox: install it, or set FIREFOX to its path.');
  return firefox.launch({
    channel: 'moz-firefox',
    executablePath,
    headless: false,
    firefoxUserPrefs: { 'webgl.force-enabled': true },
  });
}
