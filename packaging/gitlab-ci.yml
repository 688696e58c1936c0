# A job for .gitlab-ci.yml. Set OPLENS_DEB_URL to where you keep the .deb.
oplens:
  stage: test
  image: debian:12-slim
  before_script:
    - apt-get update -qq && apt-get install -y -qq curl
    - curl -fsSL -o /tmp/oplens.deb "$OPLENS_DEB_URL"
    - dpkg -i /tmp/oplens.deb
  script:
    - oplens check
    - oplens fmt --check
