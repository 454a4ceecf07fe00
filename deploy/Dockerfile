# From the root of the repository: docker build -f deploy/Dockerfile -t stronghold-referee .

FROM python:3.11-slim AS build
COPY . /src
RUN python -m venv /opt/referee \
    && /opt/referee/bin/pip install --no-cache-dir -c /src/constraints.txt '/src[postgres]'
# The kernel is compiled now, so that no container spends its start on it.
RUN REFEREE_CACHE=/opt/referee/kernel /opt/referee/bin/python -c 'from sim.build import load_kernel; load_kernel()' \
    && chmod -R a+rX /opt/referee/kernel

FROM python:3.11-slim
COPY --from=build /opt/referee /opt/referee
RUN useradd --uid 10001 --no-create-home referee && install -d -o referee -m 700 /data
ENV PATH=/opt/referee/bin:$PATH \
    REFEREE_CACHE=/opt/referee/kernel \
    REFEREE_HOME=/data \
    REFEREE_HOST=0.0.0.0 \
    REFEREE_PORT=8400
USER 10001
VOLUME /data
EXPOSE 8400
HEALTHCHECK --start-period=60s \
    CMD python -c "import urllib.request as u; u.urlopen('http://127.0.0.1:$REFEREE_PORT/healthz', timeout=5)"
ENTRYPOINT ["referee"]
CMD ["serve"]
