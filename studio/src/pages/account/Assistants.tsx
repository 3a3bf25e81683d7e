import { Bot } from 'lucide-react';
import { Link } from 'react-router';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { type Output, useRead, useWrite } from '../../api/operations.ts';
import { ActionDialog } from '../../components/ActionDialog.tsx';
import { Empty, List, Row } from '../../components/List.tsx';
import { Loaded } from '../../components/Loaded.tsx';
import { Section } from '../../components/Page.tsx';
import { LastUse, Time } from '../../components/Time.tsx';

export function Assistants() {
  return (
    <Section title="Connected assistants" description="These can work on your apps until you disconnect them.">
      <Loaded query={useRead('list_connections', {})}>
        {({ connections }) =>
          connections.length > 0 ? (
            <List>
              {connections.map((connection) => (
                <Assistant key={connection.id} {...connection} />
              ))}
            </List>
          ) : (
            <Empty icon={Bot} title="No assistant is connected">
              <Link to="/connect" className="link">
                Connect an AI assistant
              </Link>
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

function Assistant({ id, name, readOnly, createdAt, lastUsedAt }: Output<'list_connections'>['connections'][number]) {
  return (
    <Row
      icon={Bot}
      title={name}
      badges={readOnly && <Badge variant="secondary">Read only</Badge>}
      details={
        <>
          Connected <Time at={createdAt} /> · <LastUse at={lastUsedAt} />
        </>
      }
    >
      <ActionDialog
        trigger={
          <Button variant="outline" size="sm">
            Disconnect
          </Button>
        }
        title="Disconnect this assistant?"
        description={
          <>
            <bdi>{name}</bdi> loses its access at once. Your apps stay as they are.
          </>
        }
        confirm="Disconnect"
        destructive
        action={useWrite('disconnect_assistant')}
        input={() => ({ connection_id: id })}
      />
    </Row>
  );
}
