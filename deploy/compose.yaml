# hs2d with a MySQL metastore and a password file, published on loopback without TLS.
#
#   echo "METASTORE_PASSWORD=$(openssl rand -hex 16)" > .env
#   docker compose run --rm hs2d passwd set admin
#   docker compose up
name: hs2d

services:
  hs2d:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      HS2D_JAVAX_JDO_OPTION_CONNECTIONURL: jdbc:mysql://mysql:3306/metastore
      HS2D_JAVAX_JDO_OPTION_CONNECTIONUSERNAME: hs2d
      HS2D_JAVAX_JDO_OPTION_CONNECTIONPASSWORD: ${METASTORE_PASSWORD:?set it in .env}
      HS2D_HIVE_SERVER2_AUTHENTICATION: FILE
      HS2D_PASSWORD_FILE: /var/lib/hs2d/passwords
      HS2D_HIVE_USERS_IN_ADMIN_ROLE: admin
    ports:
      - 127.0.0.1:10000:10000
    volumes:
      - warehouse:/var/lib/hs2d
    depends_on:
      mysql:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 45s # above hs2d.shutdown.timeout

  mysql:
    image: mysql:8.4
    environment:
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
      MYSQL_DATABASE: metastore
      MYSQL_USER: hs2d
      MYSQL_PASSWORD: ${METASTORE_PASSWORD:?set it in .env}
    volumes:
      - metastore:/var/lib/mysql
    healthcheck:
      # Over TCP, which is closed while the image sets up its database.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 3s
      retries: 60
    restart: unless-stopped

volumes:
  warehouse:
  metastore:
