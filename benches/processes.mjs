// What the browser's processes use, from Linux's own accounts. Elsewhere the figures are NaN.
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';

const isLinux = existsSync('/proc/self/clear_refs');
const sum = (values) => values.reduce((sum, value) => sum + value, 0);

async function processes(browser, ...types) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  return processInfo.filter(({ type }) => types.includes(type)).map(({ id }) => id);
}

const statusMb = (pid, field) =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1000;

/** Gives a function for how far the page and GPU processes' peaks have risen since. */
export async function watchMemory(browser) {
  if (!isLinux) return () => NaN;
  const pids = await processes(browser, 'renderer', 'GPU');
  // This resets the kernel's record of the peak.
  for (const pid of pids) writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const before = new Map(pids.map((pid) => [pid, statusMb(pid, 'VmRSS')]));
  return () =>
    sum(pids.filter((pid) => existsSync(`/proc/${pid}`)).map((pid) => statusMb(pid, 'VmHWM') - before.get(pid)));
}

/** Gives a function for the processor time since, of the page's threads that still run and of the busiest. */
export async function watchThreads(browser) {
  if (!isLinux) return () => ({ allMs: NaN, busiestMs: NaN });
  const pids = await processes(browser, 'renderer');
  const times = () =>
    pids
      .flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}/schedstat`))
      .map((path) => [path, parseInt(readFileSync(path, 'utf8')) / 1e6]);
  const before = new Map(times());
  return () => {
    const spent = times().map(([thread, ms]) => ms - (before.get(thread) ?? 0));
    return { allMs: sum(spent), busiestMs: Math.max(...spent) };
  };
}
