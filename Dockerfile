FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/remembrancer UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project --compile-bytecode
COPY . .
RUN uv sync --locked --no-dev --no-editable --compile-bytecode

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 1000 remembrancer && install --directory --owner remembrancer --mode 700 /data
COPY --from=build /opt/remembrancer /opt/remembrancer
# The volume holds the keys and the embedding model, and without DATABASE_URL the database too.
ENV PATH=/opt/remembrancer/bin:$PATH REMEMBRANCER_HOME=/data HF_HOME=/data/models
USER remembrancer
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["remembrancer"]
CMD ["serve", "--host", "0.0.0.0"]
