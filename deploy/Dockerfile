# Hansang on Aegra. The build context is the project's root.
FROM python:3.12-slim
ENV HANSANG_HOME=/hansang/data XDG_CACHE_HOME=/hansang/cache PYTHONUNBUFFERED=1
RUN apt-get update && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-kor && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir uv && useradd --home-dir /hansang --create-home hansang

WORKDIR /hansang/project
COPY . .
RUN uv pip install --system --no-cache . -r deploy/requirements.txt -c constraints.txt

USER hansang
# The embedding model and the index go into the image, so that a new replica downloads nothing.
RUN HF_HOME=/tmp/hf hansang search warm --collection sample && echo hello | hansang chat waiter \
    && echo hello | hansang chat router_rag && rm -rf /tmp/hf
RUN if [ -d documents ]; then hansang ingest documents; fi

EXPOSE 2026
# The first start after a change to documents/ reads the changed files, which may be scans.
HEALTHCHECK --interval=5s --start-period=30m \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:2026/ready')"]
# A volume hides the image's index, so the changes to documents/ are applied to the volume's.
CMD ["sh", "-c", "python -m hansang.search.project_folder; exec uvicorn --factory hansang.server.aegra:create_app --host 0.0.0.0 --port 2026"]
