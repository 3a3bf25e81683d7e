import { createRoot } from 'react-dom/client';
import { List } from './List';

createRoot(document.getElementById('root') as HTMLElement).render(<List />);
