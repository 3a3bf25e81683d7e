type Namespace = Record<string, unknown>;

interface ModuleApi {
  define(getters: Record<string, () => unknown>): void;
  load(lazyRequest: number): Promise<Namespace>;
  meta: object;
}

/**
 * A module's body is a generator. Up to its `yield` it only defines getters for its exports, by when the language has
 * hoisted its functions; the rest is its code. So linking and evaluating are two steps, as for native modules.
 */
type Body = (api: ModuleApi, ...imports: Namespace[]) => Generator | AsyncGenerator;

type Definition = [body: Body, imports: string[], lazyImports?: string[], stars?: [name: string, from: number][]];

/** By id: a module of the app, or the namespace of a package. */
type Definitions = Record<string, Definition | Namespace>;

interface Module {
  namespace: Namespace;
  imports: Module[];
  body?: Generator | AsyncGenerator;
  /** The order of its visit, and the lowest such order that it reaches, which finds cycles. */
  order?: number;
  lowest: number;
  /** The first module of its cycle. Set once the whole cycle has been visited. */
  root?: Module;
  waitsFor: Module[];
  pending?: boolean;
  failure?: { error: unknown };
  listeners: (() => void)[];
}

declare const document: { createElement(tag: string): object; head: { append(node: object): void } };
declare function reportError(error: unknown): void;

/** Runs in the browser, where it is sent as text: it can use nothing from outside its own body. */
export function runModules(
  definitions: Definitions,
  /** Each stage's files are loaded only when the modules of the stage before have run. */
  stages: [files: number[], entries: string[]][],
  lazyFiles: Record<string, number[]>,
  urls: string[],
  meta: object,
  importFile: (url: string) => Promise<{ default: Definitions }>,
): void {
  const modules = new Map<string, Module>();
  const downloads = new Map<string, Promise<unknown>>();
  const waiting = new Set<Module>();
  let visits = 0;

  function download(url: string): Promise<unknown> {
    const started =
      downloads.get(url) ??
      (url.endsWith('.css')
        ? new Promise((done) => {
            // A stylesheet also fails when a web font that it imports is blocked, which must not keep a page away.
            const link = { rel: 'stylesheet', href: url, onload: done, onerror: done };
            document.head.append(Object.assign(document.createElement('link'), link));
          })
        : importFile(url).then((chunk) => Object.assign(definitions, chunk.default)));
    downloads.set(url, started);
    started.catch(() => downloads.delete(url));
    return started;
  }

  const downloadAll = (files: number[]) => Promise.all(files.map((index) => download(urls[index] as string)));

  function link(id: string, linking: unknown[]): Module {
    const known = modules.get(id);
    if (known) return known;
    // A stylesheet has no definition.
    const definition = definitions[id] ?? {};
    const namespace = Array.isArray(definition) ? Object.create(null) : definition;
    const module: Module = { namespace, imports: [], lowest: 0, waitsFor: [], listeners: [] };
    modules.set(id, module);
    if (!Array.isArray(definition)) return module;

    const [body, imports, lazyImports = [], stars = []] = definition;
    module.imports = imports.map((imported) => link(imported, linking));
    const namespaces = module.imports.map((imported) => imported.namespace);
    const define: ModuleApi['define'] = (getters) => {
      for (const [name, from] of stars) getters[name] = () => namespaces[from]?.[name];
      for (const name of Object.keys(getters).sort())
        Object.defineProperty(namespace, name, { get: getters[name], enumerable: true });
      Object.seal(Object.defineProperty(namespace, Symbol.toStringTag, { value: 'Module' }));
    };
    module.body = body({ define, meta, load: (index) => load(lazyImports[index] as string) }, ...namespaces);
    linking.push(module.body.next());
    return module;
  }

  function settle(module: Module, failure?: Module['failure']): void {
    module.pending = false;
    module.failure ??= failure;
    for (const listener of module.listeners.splice(0)) listener();
  }

  function execute(module: Module): void {
    const result = module.body?.next();
    if (result instanceof Promise) {
      module.pending = true;
      result.then(
        () => resume(module),
        (error) => resume(module, { error }),
      );
    } else settle(module);
  }

  /** After a top-level await ends, runs what no longer waits, in the order in which it was met. */
  function resume(finished: Module, failure?: Module['failure']): void {
    settle(finished, failure);
    for (const module of waiting) {
      const failed = [module, ...module.waitsFor].find((other) => other.failure);
      if (!failed && module.waitsFor.some((other) => other.pending)) continue;
      waiting.delete(module);
      try {
        if (failed) settle(module, failed.failure);
        else execute(module);
      } catch (error) {
        settle(module, { error });
      }
    }
  }

  /** The standard's InnerModuleEvaluation: depth first, not stopping for a module that awaits. */
  function visit(module: Module, stack: Module[]): void {
    if (module.order !== undefined) return;
    module.order = module.lowest = visits++;
    stack.push(module);
    for (const imported of module.imports) {
      visit(imported, stack);
      if (!imported.root) module.lowest = Math.min(module.lowest, imported.lowest);
      const awaited = imported.root ?? imported;
      if (awaited.failure) throw awaited.failure.error;
      if (awaited.pending) module.waitsFor.push(awaited);
    }
    module.pending = module.waitsFor.length > 0;
    if (module.pending) waiting.add(module);
    else execute(module);
    if (module.lowest === module.order) for (const member of stack.splice(stack.indexOf(module))) member.root = module;
  }

  async function evaluate(module: Module): Promise<Namespace> {
    const stack: Module[] = [];
    try {
      visit(module, stack);
    } catch (error) {
      for (const member of stack) settle(Object.assign(member, { root: member }), { error });
    }
    const root = module.root ?? module;
    if (root.pending) await new Promise<void>((resolve) => root.listeners.push(resolve));
    if (root.failure) throw root.failure.error;
    return module.namespace;
  }

  async function linkAll(ids: string[]): Promise<Module[]> {
    const linking: unknown[] = [];
    const linked = ids.map((id) => link(id, linking));
    // An async generator comes to rest at its `yield` a moment later, and only then resumes in order.
    await Promise.all(linking);
    return linked;
  }

  async function load(id: string): Promise<Namespace> {
    await downloadAll(lazyFiles[id] ?? []);
    const [module] = await linkAll([id]);
    return evaluate(module as Module);
  }

  async function start(): Promise<void> {
    for (const [files, entries] of stages) {
      await downloadAll(files);
      const linked = await linkAll(entries);
      await Promise.all(linked.map((module) => evaluate(module).catch(reportError)));
    }
  }

  start().catch(reportError);
}
