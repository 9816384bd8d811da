import { forgeSuite } from '#support/services/forge-suite.js';
import { Gitea, withGitea } from '#support/services/gitea.js';
import { useService } from '#support/services/suite.js';
import { trackerSuite } from '#support/services/tracker-suite.js';

withGitea('a real Gitea', () => {
  const current = useService(Gitea);
  describe('as a tracker', () => trackerSuite(current, { slow: ['pages'] }));
  describe('as a forge', () => forgeSuite(current));
});
