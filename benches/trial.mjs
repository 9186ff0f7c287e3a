// One cold measurement: a new browser, one viewer, one model.
import { Picture } from '../tests/browser/support/picture.mjs';
import { launchChromium } from '../tools/browser.mjs';
import { watchMemory, watchThreads } from './processes.mjs';

/** Runs in the page. Its workers never end, so that their time can be read afterwards. */
function pretendCores(cores) {
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: cores });
  Worker.prototype.terminate = () => {};
}

/**
 * Loads `url`, or `files` as a drop gives them. With `fromNavigation` the load starts with the page.
 * `then` may do more with the page, and gives figures of its own. With `cores`, the page is told that
 * it has so many, and its threads are timed.
 */
export async function trial(origin, viewer, { url, files, fromNavigation, afterMs = 0, then, cores }) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
    if (cores) await page.addInitScript(pretendCores, cores);
    await page.goto(`${origin}/?viewer=${viewer}${fromNavigation ? `&src=${url}` : ''}`);
    if (files) await page.setInputFiles('#picker', files);
    if (!fromNavigation) await page.evaluate(() => benchmark.ready());
    const peakMb = await watchMemory(browser);
    const threadTimes = cores && (await watchThreads(browser));
    await page.evaluate((url) => benchmark.load(url), url);
    const threads = threadTimes && threadTimes();
    const { png, ...figures } = await page.evaluate((afterMs) => benchmark.finish(afterMs), afterMs);
    return {
      ...figures,
      ...threads,
      peakMb: peakMb(),
      picture: new Picture(Buffer.from(png, 'base64')),
      ...(await then?.(page)),
    };
  } finally {
    await browser.close();
  }
}
