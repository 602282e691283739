FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 KBPASSESS_HOME=/data
WORKDIR /app

COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

RUN useradd --system --uid 10001 --home-dir /data kbpassess && install -d -o kbpassess -m 700 /data
USER 10001
WORKDIR /data
VOLUME /data

EXPOSE 8000
# Every address of the container; compose.yaml publishes the port on the host's loopback only.
CMD ["gunicorn", "-c", "python:kbpassess.gunicorn", "--bind", "0.0.0.0:8000"]
