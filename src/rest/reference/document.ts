import type { Addresses } from '../../core/addresses.ts';
import { openApiDocument } from '../openapi.ts';

/** The parts of JSON Schema and OpenAPI that the reference shows. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  format?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

export type Content = Record<string, { schema?: Schema }>;

export interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema: Schema;
}

export interface Endpoint {
  operationId: string;
  summary: string;
  description: string;
  /** Present when it takes no API key. */
  security?: Record<string, string[]>[];
  parameters?: Parameter[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface ApiDocument {
  info: { title: string; version: string };
  servers: [{ url: string }];
  paths: Record<string, Record<string, Endpoint>>;
  components: { schemas: { Refusal: Schema }; securitySchemes: { session: { name: string } } };
}

/** The document as a client reads it, with nothing left undefined. */
export const documentAt = (addresses: Addresses): ApiDocument => JSON.parse(JSON.stringify(openApiDocument(addresses)));
