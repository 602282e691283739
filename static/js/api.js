// Starts Swagger UI. Its own page does that in an inline script, which the content policy forbids.

const root = document.getElementById("reference");

const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followScheme);
followScheme();

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  validatorUrl: null, // It would send the schema's address to swagger.io.
  defaultModelsExpandDepth: -1,
  // It puts a link inside each call's button, which screen readers cannot make sense of.
  plugins: [({ React }) => ({ components: { DeepLink: ({ text }) => React.createElement("span", null, text) } })],
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});
