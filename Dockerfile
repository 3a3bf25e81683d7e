FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates chromium fonts-liberation fonts-noto-color-emoji tini \
  && rm -rf /var/lib/apt/lists/* \
  && ln -s /app/bin/setherion.js /usr/local/bin/setherion \
  && install --directory --owner=node --group=node --mode=700 /data
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/guide guide
COPY --from=build /app/sample sample
COPY --from=build /app/starter starter

# Chromium starts its sandbox only for a user other than root.
USER node
WORKDIR /data
VOLUME /data
ENV SETHERION_HOST=0.0.0.0 SETHERION_DATA_DIR=/data
EXPOSE 4600
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "--eval", "fetch(`http://127.0.0.1:${process.env.SETHERION_PORT || 4600}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
# The browser leaves orphans, which Node would not reap.
ENTRYPOINT ["tini", "--", "setherion"]
CMD ["serve"]
