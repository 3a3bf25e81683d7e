import type { Schema } from './document.ts';

export interface Field {
  /** What it lies in, such as `project.` or `changes[].`. */
  parent: string;
  name: string;
  type: string;
  required: boolean;
  description: string;
  /** For an argument: path, query, header or body. */
  place?: string;
}

const choicesOf = (schema: Schema) => schema.anyOf ?? schema.oneOf ?? [schema];

function typeOf(schema: Schema): string {
  const names = choicesOf(schema).flatMap((choice) => {
    if ('const' in choice) return JSON.stringify(choice.const);
    if (choice.items?.type) return `${typeOf(choice.items)}[]`;
    return choice.format ?? choice.type ?? 'any';
  });
  return [...new Set(names)].join(' or ');
}

function boundsOf({ enum: values, minimum, maximum, maxLength, maxItems, default: usual }: Schema): string[] {
  const number = (value: number) => value.toLocaleString('en-US');
  return [
    values && `One of: ${values.join(', ')}.`,
    minimum !== undefined && `At least ${number(minimum)}.`,
    maximum !== undefined && `At most ${number(maximum)}.`,
    maxLength !== undefined && `Up to ${number(maxLength)} characters.`,
    maxItems !== undefined && `Up to ${number(maxItems)} entries.`,
    usual !== undefined && `Default: ${JSON.stringify(usual)}.`,
  ].filter((note) => typeof note === 'string');
}

/** A schema's fields, each followed by those inside it. */
export function fieldsOf(schema: Schema, parent = ''): Field[] {
  return choicesOf(schema).flatMap(({ items, properties = {}, required = [] }) => {
    if (items) return fieldsOf(items, parent.replace(/\.$/, '[].'));
    return Object.entries(properties).flatMap(([name, inner]) => {
      const description = [inner.description ?? [], ...choicesOf(inner).map(boundsOf)].flat().join(' ');
      const field = { parent, name, type: typeOf(inner), required: required.includes(name), description };
      return [field, ...fieldsOf(inner, `${parent}${name}.`)];
    });
  });
}
