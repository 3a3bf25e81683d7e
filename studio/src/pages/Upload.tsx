import { useQuery } from '@tanstack/react-query';
import { useLocation } from 'react-router';
import type { UploadFacts } from '../../../src/transfer/picture-upload.ts';
import { Loaded } from '../components/Loaded.tsx';
import { Doorway } from '../layouts/Doorway.tsx';
import { requestByLink } from './upload/request.ts';
import { UploadForm } from './upload/UploadForm.tsx';

/** Where `get_upload_link` leads. The token is in the fragment, which reaches no log and no link preview. */
export function Upload() {
  const token = useLocation().hash.slice(1);
  const link = useQuery({
    queryKey: ['upload', token],
    queryFn: () => requestByLink<UploadFacts>(token),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const waiting = link.error ? 'This link did not work' : 'Checking your link';

  return (
    <Doorway
      title={link.data ? 'Add a picture' : waiting}
      description={
        link.data && (
          <>
            It goes into <span className="font-medium text-foreground">{link.data.projectName}</span>, as{' '}
            <code className="text-foreground">{link.data.path}</code>.
          </>
        )
      }
      footer={link.data && 'The live app stays as it is until it is published again.'}
    >
      <Loaded query={link}>{(facts) => <UploadForm key={token} token={token} facts={facts} />}</Loaded>
    </Doorway>
  );
}
