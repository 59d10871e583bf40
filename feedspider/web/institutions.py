"""Which host names belong to which kind of institution."""

# A label that is the top-level domain, or stands before a country's: mit.edu, unimelb.edu.au, ox.ac.uk.
TOP_LEVEL = frozenset({"edu", "gov", "mil", "org", "com"})
NATIONAL = {
    "edu": "edu ac",
    "gov": "gov gob gouv go govt gv gub",
    "mil": "mil",
    "org": "org or",
    "com": "com co",
}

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
