import { Bitbucket } from '#support/services/bitbucket.js';
import { forgeSuite } from '#support/services/forge-suite.js';
import { GitHub } from '#support/services/github.js';
import { GitLab } from '#support/services/gitlab.js';
import { Jira } from '#support/services/jira.js';
import { Linear } from '#support/services/linear.js';
import { Plane } from '#support/services/plane.js';
import { Shortcut } from '#support/services/shortcut.js';
import { useService } from '#support/services/suite.js';
import { trackerSuite } from '#support/services/tracker-suite.js';
import { Trello } from '#support/services/trello.js';

for (const Service of [GitHub, GitLab, Jira, Linear, Plane, Shortcut, Trello]) {
  const slow = Service === Trello ? ['limit'] : [];
  describe(`the tracker ${Service.name}`, () => trackerSuite(useService(Service), { slow }));
}

for (const Service of [Bitbucket, GitHub, GitLab])
  describe(`the forge ${Service.name}`, () => forgeSuite(useService(Service)));
