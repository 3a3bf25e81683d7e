import { useRead } from '../api/operations.ts';
import { Loaded } from '../components/Loaded.tsx';
import { NoModel } from '../components/NoModel.tsx';
import { AppGrid } from './apps/AppGrid.tsx';
import { Composer } from './apps/Composer.tsx';

export function Apps() {
  return (
    <>
      <title>Your apps · Setherion</title>
      <div className="bg-radial-[52rem_22rem_at_50%_0%] from-accent to-transparent px-4 py-10 sm:py-16">
        <div className="mx-auto max-w-2xl space-y-6">
          <h1 className="text-center text-3xl font-semibold tracking-tight text-balance sm:text-4xl">
            What do you want to build?
          </h1>
          <div className="min-h-44">
            <Loaded query={useRead('get_model', {})}>{({ ready }) => (ready ? <Composer /> : <NoModel />)}</Loaded>
          </div>
        </div>
      </div>
      <AppGrid />
    </>
  );
}
