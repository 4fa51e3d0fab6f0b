version: 1

env:
  NUXT_APP_SECRET: dummy-app-secret-that-seals-test-sessions
  # The app is checked over plain HTTP.
  NUXT_SESSION_COOKIE_SECURE: false

seed:
  - rm -f .data/teamspace.db*
  - npm run --silent db:migrate
  - npm run --silent db:seed

urls:
  - /orgs/acme
  - /orgs/acme/projects/1
  - /orgs/acme/members
  - /orgs/acme/settings

users:
  admin:
    path: /api/auth/login
    body: { email: admin@acme.example, password: teamspace }
    about: >-
      "Acme Admin" (user 1), the only admin of "Acme" (slug acme), and no member of globex. Acme has three members and three projects:
      1 "Website relaunch" (12 tasks, ids 1 to 12, 4 done), 2 "Mobile app" (4 tasks, ids 13 to 16, 1 done) and
      3 "Billing migration" (3 tasks, ids 17 to 19, 2 done). Task 1 is "Audit the current site", and is done.
  editor:
    path: /api/auth/login
    body: { email: editor@acme.example, password: teamspace }
    about: >-
      "Acme Editor" (user 2), an editor of acme, and no member of globex. Sees the same projects and tasks as admin and may change them.
      Admin-only routes answer 403.
  viewer:
    path: /api/auth/login
    body: { email: viewer@acme.example, password: teamspace }
    about: >-
      "Acme Viewer" (user 3), a viewer of acme, and no member of globex. Sees the same projects and tasks as admin.
      Routes that change them answer 403.
  globex-admin:
    path: /api/auth/login
    body: { email: admin@globex.example, password: teamspace }
    about: >-
      "Globex Admin" (user 4), the admin and only member of "Globex" (slug globex), which has one project:
      4 "Warehouse rollout" (2 tasks, ids 20 and 21, none done). No member of acme, so routes under /api/orgs/acme answer 404.
