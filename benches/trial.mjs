// One cold measurement: a new browser, one viewer, one model.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Picture } from '../tests/browser/support/picture.mjs';
import { launchChromium } from '../tools/browser.mjs';

const statusMb = (pid, field) =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1000;

/** Gives a function for how far the page and GPU processes' peaks have risen since. It needs Linux. */
async function watchMemory(browser) {
  if (!existsSync('/proc/self/clear_refs')) return () => NaN;
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const pids = processInfo.filter(({ type }) => type === 'renderer' || type === 'GPU').map(({ id }) => id);
  // This resets the kernel's record of the peak.
  for (const pid of pids) writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const before = new Map(pids.map((pid) => [pid, statusMb(pid, 'VmRSS')]));
  return () =>
    pids
      .filter((pid) => existsSync(`/proc/${pid}`))
      .reduce((sum, pid) => sum + statusMb(pid, 'VmHWM') - before.get(pid), 0);
}

/**
 * Loads `url`, or `files` as a drop gives them. With `fromNavigation` the load starts with the page.
 * `then` may do more with the page, and gives figures of its own.
 */
export async function trial(origin, viewer, { url, files, fromNavigation, afterMs = 0, then }) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
    await page.goto(`${origin}/?viewer=${viewer}${fromNavigation ? `&src=${url}` : ''}`);
    if (files) await page.setInputFiles('#picker', files);
    if (!fromNavigation) await page.evaluate(() => benchmark.ready());
    const peakMb = await watchMemory(browser);
    const { png, ...figures } = await page.evaluate(([url, afterMs]) => benchmark.load(url, afterMs), [url, afterMs]);
    return { ...figures, peakMb: peakMb(), picture: new Picture(Buffer.from(png, 'base64')), ...(await then?.(page)) };
  } finally {
    await browser.close();
  }
}
