- id: devmem-record
  name: devmem record
  description: Give each commit a build in git notes, in the background.
  entry: devmem-hook record
  language: python
  stages: [post-commit, post-merge, post-rewrite]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: devmem-publish
  name: devmem publish
  description: Publish the builds of pushed commits, in the background.
  entry: devmem-hook publish
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: devmem-check
  name: devmem check
  description: Refuse team files in .devmemory/ that are malformed or hold a secret.
  entry: devmem check
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
