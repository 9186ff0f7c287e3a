// Starts a browser that is installed on this machine, for the tests and the benchmark.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';
import { driveWebKit } from './webkit.mjs';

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

/** WebKitGTK is Safari's engine on another graphics stack. It needs a window too. */
export function launchWebKit() {
  const driver = findProgram(['WebKitWebDriver'], 'WEBKIT_DRIVER');
  if (!driver) throw new Error('These tests need WebKitWebDriver: install it, or set WEBKIT_DRIVER to its path.');
  const inLibraries = (folder) => ['4.1', '4.0'].map((api) => `/usr/lib/${folder}/webkit2gtk-${api}/MiniBrowser`);
  return driveWebKit(
    driver,
    process.env.WEBKIT ?? ['.', ...readdirSync('/usr/lib')].flatMap(inLibraries).find(existsSync),
  );
}
