import { useQuery } from '@tanstack/react-query';
import { Navigate, Route, type RouteProps, Routes } from 'react-router';
import type { StudioPage } from '../../src/server/studio.ts';
import { SessionContext, sessionQuery } from './api/session.ts';
import { Loaded } from './components/Loaded.tsx';
import { Doorway } from './layouts/Doorway.tsx';
import { Shell } from './layouts/Shell.tsx';
import { SignedIn } from './layouts/SignedIn.tsx';
import { Apps } from './pages/Apps.tsx';
import { Account } from './pages/account/Account.tsx';
import { Trash } from './pages/apps/Trash.tsx';
import { Consent } from './pages/Consent.tsx';
import { Connect } from './pages/connect/Connect.tsx';
import { Model } from './pages/Model.tsx';
import { OneTimeLink } from './pages/OneTimeLink.tsx';
import { People } from './pages/People.tsx';
import { Project } from './pages/project/Project.tsx';
import { SignIn } from './pages/SignIn.tsx';
import { Upload } from './pages/Upload.tsx';

/** A page that the server does not list would be lost on reload, so the compiler refuses it. */
const page = (path: StudioPage, element: RouteProps['element']) => <Route path={path} element={element} />;

export function App() {
  const session = useQuery(sessionQuery);
  if (session.isPending) return null;
  if (!session.data) {
    return (
      <Doorway title="Setherion is not answering">
        <Loaded query={session}>{() => null}</Loaded>
      </Doorway>
    );
  }
  return (
    <SessionContext value={session.data}>
      <Routes>
        {page('/sign-in', <SignIn />)}
        {page('/link', <OneTimeLink />)}
        {page('/upload', <Upload />)}
        <Route element={<SignedIn />}>
          {page('/consent', <Consent />)}
          {page('/projects/:id', <Project />)}
          {page('/projects/:id/:tab', <Project />)}
          <Route element={<Shell />}>
            {page('/', <Apps />)}
            {page('/trash', <Trash />)}
            {page('/model', <Model />)}
            {page('/connect', <Connect />)}
            {page('/account', <Account />)}
            {page('/people', <People />)}
          </Route>
        </Route>
        <Route path="*" element={<Navigate to="/" replace />} />
      </Routes>
    </SessionContext>
  );
}
