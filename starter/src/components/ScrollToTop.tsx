import { useLayoutEffect, useRef } from 'react';
import { useLocation, useNavigationType } from 'react-router-dom';

/** Opens each new page at its top, or at its `#section`. Back and Forward keep the browser's own position. */
export function ScrollToTop() {
  const { pathname, hash } = useLocation();
  const navigation = useNavigationType();
  const shownPath = useRef(pathname);

  useLayoutEffect(() => {
    const isNewPage = shownPath.current !== pathname;
    shownPath.current = pathname;
    if (navigation === 'POP') return;
    const section = hash && document.getElementById(hash.slice(1));
    if (section) section.scrollIntoView();
    else if (isNewPage) window.scrollTo({ top: 0, behavior: 'instant' });
  }, [pathname, hash, navigation]);

  return null;
}
