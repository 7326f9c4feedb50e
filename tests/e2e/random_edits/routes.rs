//! Routers that mount each other, and requests for their routes from two languages.

use super::project::Family;

/// The other language of each family is in its configurations.
pub const ROUTES: &[Family] = &[
    Family {
        paths: &["a.py", "b.py", "p/__init__.py", "p/a.py", "test_a.py"],
        modules: &["a", "b", "p", "p.a"],
        imports: &[
            "from $M import router as other, PREFIX",
            "from $M import router",
            "import $M as mod, requests",
            "from fastapi import APIRouter\nrouter = APIRouter(prefix='/$m')",
        ],
        definitions: &[
            "@router.get('/$f')\ndef $f(): pass",
            "@router.get('/{id}')\ndef $f(): pass",
            "router.include_router(other, prefix=PREFIX)",
            "router.include_router(mod.router, prefix='/$m')",
            "PREFIX = '/$m'",
            "def $f(x): requests.get('/$m/$f'); requests.get(f'{mod.PREFIX}/$m/{x}')",
            "urlpatterns = [path('$m/', include('$M')), path('$f', $f, name='$f')]",
            "def $f(): reverse('$f'); fetch('/$m/$f')",
        ],
        configurations: &[
            "//- web.js\nfetch('/m/f'); fetch('/n/g');",
            "//- web.js\nfetch('/$m/$m/$f');",
        ],
    },
    Family {
        paths: &["a.js", "b.ts", "p/index.js", "app/m/[id]/route.ts"],
        modules: &["./a", "./b", "./p", "../a"],
        imports: &[
            "import other, { PREFIX } from '$M';",
            "const router = express.Router();",
            "export default router;",
        ],
        definitions: &[
            "router.get('/$f', () => { $f(); });",
            "router.use('/$m', other);",
            "router.use(PREFIX, require('$M'));",
            "export const PREFIX = '/$m';",
            "export function $f(id) { fetch('/$m/$f'); axios.get(`/$f`); fetch(`/m/${id}`); }",
            "export function GET() {}",
        ],
        configurations: &[
            "//- c.py\nrequests.get('/f'); requests.get('/m/g')",
            "//- c.py\nrequests.get('/$m/$f')",
        ],
    },
];
