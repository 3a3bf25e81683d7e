import { init, parse } from 'cjs-module-lexer';
import { parseSync } from 'oxc-parser';

/**
 * Makes a module of a JavaScript file that fills `module.exports`, keeping its lines. One that first tests for `module`
 * is left alone, since it is written to set a global in a browser.
 */
export async function fromCommonJs(source: string): Promise<string> {
  if (!/\b(module\.exports|exports\.)/.test(source) || /typeof\s+(module|exports)\b/.test(source)) return source;
  const { module, errors } = parseSync('module.js', source, { sourceType: 'unambiguous' });
  if (module.hasModuleSyntax || errors.length > 0 || source.startsWith('#!')) return source;
  await init();
  const names = parse(source).exports.filter((name) => name !== 'default');
  const named = names.map((name, index) => {
    const text = JSON.stringify(name);
    return `const $e${index} = module.exports[${text}]; export { $e${index} as ${text} };`;
  });
  return `var module = { exports: {} }; (function (exports) { ${source}
}).call(module.exports, module.exports); ${named.join('')}
export default module.exports?.__esModule ? module.exports.default : module.exports;`;
}
