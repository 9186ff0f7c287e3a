// What the page remembers. `docs/page.md` has the format, which every later release must still read.

const KEY = 'objview.settings';
const VERSION = 1;

const DEFAULTS = {
  theme: 'auto',
  /** What one of a file's units is. Empty where nobody has said. */
  fileUnit: '',
  /** What to show lengths in. Empty for the file's own. */
  shownUnit: '',
  /** The viewer's attributes. */
  view: {} as Record<string, string>,
};

type Settings = typeof DEFAULTS;

function read(): Settings {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? '{}') as Record<string, unknown>;
    const valid = Object.entries(DEFAULTS).map(([name, usual]) => [
      name,
      stored[name] && typeof stored[name] === typeof usual ? stored[name] : usual,
    ]);
    return Object.fromEntries(valid) as Settings;
  } catch {
    return DEFAULTS;
  }
}

export const settings = read();

export function saveSettings(change: Partial<Settings>) {
  Object.assign(settings, change);
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...settings }));
  } catch {
    // Where storage is full or forbidden, settings last as long as the page.
  }
}
