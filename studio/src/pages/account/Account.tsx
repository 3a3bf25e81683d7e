import { useSession } from '../../api/session.ts';
import { Page } from '../../components/Page.tsx';
import { Activity } from './Activity.tsx';
import { Assistants } from './Assistants.tsx';
import { Keys } from './Keys.tsx';
import { Password } from './Password.tsx';

export function Account() {
  return (
    <Page title="Account" description={useSession().account?.email}>
      <Assistants />
      <Keys />
      <Password />
      <Activity />
    </Page>
  );
}
