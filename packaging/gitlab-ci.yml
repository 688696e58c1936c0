# A job for .gitlab-ci.yml. Set OPLENS_DEB_URL to where you keep the .deb.
oplens:
  stage: test
  image: debian:12-slim
  variables:
    GIT_DEPTH: 0
  before_script:
    - apt-get update -qq && apt-get install -y -qq curl git
    - curl -fsSL -o /tmp/oplens.deb "$OPLENS_DEB_URL"
    - dpkg -i /tmp/oplens.deb
  script:
    - oplens check --format gitlab > oplens-quality.json || true
    - oplens check --strict
    # In a merge request only its own lines must be formatted; elsewhere, the last commit's.
    - oplens fmt --check --since "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD~}"
  artifacts:
    when: always
    reports:
      codequality: oplens-quality.json
