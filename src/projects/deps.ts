import type { Builder } from '../build/types.ts';
import type { Addresses } from '../core/addresses.ts';
import type { Store } from '../store/store.ts';

export interface ProjectDeps {
  store: Store;
  builder: Builder;
  addresses: Addresses;
}
