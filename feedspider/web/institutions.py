"""Which host names belong to which kind of institution."""

import re

# Provinces, counties and plain companies whose names only look like a national form.
LOOKALIKES = frozenset("go.it co.it or.it ac.se co.us or.us go.to go.ro go.ru".split())

# Domains that carry no such label. Each covers its subdomains.
PLAIN = {
    "edu": """
        res.in ed.jp sch.id k12.tr ethz.ch epfl.ch uzh.ch unige.ch tum.de lmu.de uni-heidelberg.de rwth-aachen.de
        fu-berlin.de hu-berlin.de sorbonne-universite.fr universite-paris-saclay.fr tudelft.nl uva.nl uu.nl
        universiteitleiden.nl kuleuven.be ugent.be uu.se lu.se kth.se ki.se su.se ku.dk au.dk uio.no ntnu.no helsinki.fi
        aalto.fi tcd.ie ucd.ie unibo.it uniroma1.it ucm.es utoronto.ca mcgill.ca ubc.ca ualberta.ca uwaterloo.ca usp.br
        unam.mx uba.ar uchile.cl hku.hk msu.ru cuni.cz
    """,
    "gov": """
        gc.ca canada.ca gouv.qc.ca quebec.ca ontario.ca alberta.ca gov.bc.ca gov.mb.ca gov.nl.ca fed.us lg.jp nic.in
        dep.no leg.br jus.br muni.il police.uk nhs.uk parliament.uk gov.scot gov.wales parliament.nz europa.eu
        government.se regeringen.se riksdagen.se regjeringen.no stortinget.no valtioneuvosto.fi eduskunta.fi stm.dk
        regeringen.dk ft.dk government.is stjornarradid.is admin.ch parlament.ch bund.de bundesregierung.de bundestag.de
        bundesrat.de auswaertiges-amt.de bayern.de nrw.de rijksoverheid.nl government.nl overheid.nl belgium.be fgov.be
        public.lu gouvernement.lu elysee.fr gouvernement.fr senat.fr assemblee-nationale.fr governo.it senato.it
        camera.it quirinale.it congreso.es oireachtas.ie vlada.cz kormany.hu valitsus.ee lrv.lt government.bg kremlin.ru
        government.ru mid.ru korea.kr
    """,
    "mil": """
        mod.uk idf.il mod.gi bundeswehr.de bmvg.de forsvarsmakten.se forsvaret.no forsvaret.dk puolustusvoimat.fi
        defensie.nl difesa.it bundesheer.at military.ie nato.int forces.gc.ca forces.ca defence.gov.au defense.gouv.fr
        defense.gov war.gov mod.go.jp
    """,
}

_US_STATE = re.compile(r"(?:^|\.)(state|k12|cc)\.[a-z]{2}\.us$")


def national_label(host: str) -> str:
    """The label before a country's suffix: "ac" of ox.ac.uk. A state of the US counts as a country."""
    if state := _US_STATE.search(host):
        return "gov" if state[1] == "state" else "edu"
    labels = host.split(".")
    is_national = len(labels) > 1 and len(labels[-1]) == 2 and ".".join(labels[-2:]) not in LOOKALIKES
    return labels[-2] if is_national else ""
