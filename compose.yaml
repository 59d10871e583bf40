# REDIS_PASSWORD must be set, to letters and digits. No port is published.
x-feedspider: &feedspider
  build: .
  restart: unless-stopped
  depends_on: [redis]
  environment:
    REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
    FEEDSPIDER_CONTACT: ${FEEDSPIDER_CONTACT:-}

services:
  redis:
    image: redis:7
    restart: unless-stopped
    volumes: [redis:/data]
    command: >-
      redis-server --requirepass ${REDIS_PASSWORD:?} --appendonly yes --maxmemory-policy noeviction
      --zset-max-listpack-entries 512 --zset-max-listpack-value 2048
      --hash-max-listpack-entries 512 --hash-max-listpack-value 256 --set-max-intset-entries 8192
  worker:
    <<: *feedspider
    command: worker --processes 2
  poller:
    <<: *feedspider
    command: poll
    hostname: poller # an archive is known by its host and folder
    volumes: [entries:/data]

volumes:
  redis:
  entries:
