/**
 * The program that runs in the sandbox: it loads a config, or a plugin with its options, and ends with JSON.
 * It is text, so that nothing can call it outside the sandbox by mistake.
 */
export const guest = String.raw`({ modules, entry, plugin: asPlugin, shipped, helperSource, colors }) => {
  const quiet = () => {};
  globalThis.console = { log: quiet, info: quiet, warn: quiet, error: quiet };
  globalThis.process = { env: { NODE_ENV: 'production' }, cwd: () => '.' };
  const interop = (exported) => (exported?.__esModule && 'default' in exported ? exported.default : exported);
  const refuse = (message, mention) => { throw { refusal: message, mention }; };

  let helpers;
  const helper = (name) => {
    if (!helpers) new Function('module', helperSource)((helpers = {}));
    return helpers.exports[name]();
  };
  const plugin = (handler, config) => ({ handler, config });
  plugin.withOptions = (handler, config = () => ({})) =>
    Object.assign((options) => plugin(handler(options), config(options)), { __isOptionsFunction: true });

  const loaded = {};
  let current = entry;
  function load(id) {
    if (shipped.includes(id)) return Object.assign((options) => ({ shipped: id, options }), { __isOptionsFunction: true });
    if (id === 'tailwindcss') return {};
    if (id === 'tailwindcss/plugin') return plugin;
    if (id === 'tailwindcss/colors' && colors) return colors;
    if (id.startsWith('tailwindcss/')) return helper(id.slice('tailwindcss/'.length));
    if (loaded[id]) return loaded[id].exports;
    const { code, imports } = modules[id];
    const module = (loaded[id] = { exports: {} });
    const require = (name) =>
      Object.hasOwn(imports, name) ? load(imports[name]) : refuse('"' + name + '" must be imported by a plain name. Write the name out in quotes.', 'require(');
    const importer = current;
    current = id;
    new Function('module', 'exports', 'require', '__dirname', code)(module, module.exports, require, '.');
    current = importer;
    return module.exports;
  }

  const called = (value) => (typeof value === 'function' ? value() : value);
  const open = (config) => ({
    ...config,
    ...(config.presets && { presets: config.presets.map((preset) => open(called(interop(preset)))) }),
    plugins: (config.plugins ?? []).flat().filter(Boolean).map(interop).map((given) => {
      const opened = given.__isOptionsFunction ? given() : given;
      return typeof opened === 'function' ? plugin(opened) : opened;
    }),
  });

  try {
    let exported = interop(load(entry));
    if (asPlugin) exported = { plugins: [exported?.__isOptionsFunction ? exported(asPlugin.options) : exported] };
    if (typeof exported !== 'object' || !exported) refuse('This config exports no object. End it with export default { … }.');
    const root = open(exported);

    // Resolving is slow in here, so only a config with functions pays for it.
    let resolution;
    const resolved = () => {
      if (resolution) return resolution;
      let utilities;
      const probe = { theme: { extend: { probe: (given) => ((utilities = given), {}) } } };
      const config = helper('resolveConfig')(root, probe);
      return (resolution = { config, utilities });
    };
    const lookUp = (path, fallback) =>
      path === undefined ? resolved().config : (path.split('.').reduce((at, key) => at?.[key], resolved().config) ?? fallback);

    // Below a theme's keys, a function is a colour that takes an opacity.
    const plainValue = (value) => {
      if (typeof value === 'function') return value({ opacityValue: '<alpha-value>' });
      if (Array.isArray(value)) return value.map(plainValue);
      return value && typeof value === 'object' ? mapValues(value, plainValue) : value;
    };
    const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
    const plainTheme = (theme) =>
      mapValues(theme, (value, key) =>
        key === 'extend' ? plainTheme(value ?? {}) : plainValue(typeof value === 'function' ? value(resolved().utilities, resolved().utilities) : value));

    function record({ shipped, options, handler, config }) {
      if (shipped) return { shipped, options };
      const calls = [];
      const api = {
        theme: (path, fallback) => resolved().utilities.theme(path, fallback),
        config: lookUp,
        e: (name) => helper('e').default(name),
        prefix: (selector) => selector,
        variants: () => [],
        corePlugins: (name) => resolved().config.corePlugins.includes(name),
      };
      for (const name of ['addUtilities', 'addComponents', 'addBase', 'addVariant']) api[name] = (...given) => void calls.push([name, ...given]);
      for (const name of ['matchUtilities', 'matchComponents', 'matchVariant'])
        api[name] = () => refuse('A plugin that calls ' + name + ' is not supported. Use addUtilities, addComponents, addBase or addVariant, or write the CSS in a stylesheet.', name);
      handler(api);
      return { calls, config: config && plain(open(config)) };
    }
    const plain = (config) => ({
      ...config,
      theme: config.theme && plainTheme(config.theme),
      presets: config.presets?.map(plain),
      plugins: config.plugins.map(record),
    });

    return JSON.stringify({ config: plain(root) }, (key, value) => {
      if (typeof value === 'function')
        refuse('The config has a function at "' + key + '", and only the theme and plugins may have one. Give a plain value there, or remove it.', key.length > 2 ? key : 'addVariant');
      return value instanceof RegExp ? { $pattern: value.source, flags: value.flags } : value;
    });
  } catch (error) {
    if (error instanceof InternalError || error === null) throw error;
    const cause = String(error?.message ?? error);
    const message = error?.refusal ?? 'The Tailwind config failed: ' + cause + '. Correct it; it runs without Node.js, files or network.';
    return JSON.stringify({ failure: { id: current, message, mention: error?.mention ?? /^'?(\w+)'? is not defined/.exec(cause)?.[1] } });
  }
}`;
